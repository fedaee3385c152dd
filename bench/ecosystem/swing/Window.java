import java.awt.BorderLayout;
import java.awt.Rectangle;
import java.awt.Robot;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import javax.swing.JButton;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JTree;
import javax.swing.SwingUtilities;

/** Shows a window, and prints a summary of the pixels that the X server then holds. */
public class Window {
    static final Rectangle BOUNDS = new Rectangle(0, 0, 300, 200);

    public static void main(String[] args) throws Exception {
        SwingUtilities.invokeAndWait(() -> {
            JFrame frame = new JFrame();
            frame.setUndecorated(true);
            frame.setFocusableWindowState(false);
            frame.add(new JLabel("A label"), BorderLayout.NORTH);
            frame.add(new JTree());
            frame.add(new JButton("A button"), BorderLayout.SOUTH);
            frame.setBounds(BOUNDS);
            frame.setVisible(true);
        });
        Robot robot = new Robot();
        int[] pixels = {};
        for (int[] earlier = null; !Arrays.equals(earlier, pixels) || Arrays.stream(pixels).distinct().count() < 10;) {
            robot.waitForIdle();
            earlier = pixels;
            BufferedImage image = robot.createScreenCapture(BOUNDS);
            pixels = image.getRGB(0, 0, BOUNDS.width, BOUNDS.height, null, 0, BOUNDS.width);
        }
        System.out.println(Arrays.stream(pixels).distinct().count() + " colours, hash " + Arrays.hashCode(pixels));
        System.exit(0);
    }
}

/** Asks for collections while another thread builds lists as fast as it can, and hides each behind the one before. */
public class Hiding {
    static final class Link {
        Link next;
    }

    static volatile boolean isDone;
    static Link visible = new Link();

    static void buildAndHide() {
        while (!isDone) {
            Link list = null;
            for (int i = 0; i < 100_000; i++) {
                Link link = new Link();
                link.next = list;
                list = link;
            }
            Link old = visible;
            old.next = list; // into an object that the marker has passed
            visible = list;
            old.next = null;
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread builder = new Thread(Hiding::buildAndHide);
        builder.start();
        for (int i = Integer.parseInt(args[0]); i > 0; i--) System.gc();
        isDone = true;
        builder.join();
    }
}

import static org.mockito.Mockito.anyInt;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import java.util.StringJoiner;

/** Inline mocks of final classes, for which Mockito attaches an agent and retransforms classes that are in use. */
public class Mocks {
    static final class Till {
        int price(int item) {
            return item % 10;
        }
    }

    static long total(Till till, int items) {
        long sum = 0;
        for (int item = 0; item < items; item++) {
            sum += till.price(item);
        }
        return sum;
    }

    public static void main(String[] args) {
        System.out.println(total(new Till(), 5_000_000));
        Till till = mock(Till.class);
        when(till.price(anyInt())).thenReturn(100);
        System.out.println(total(till, 20) + " " + total(new Till(), 5_000_000));
        verify(till, times(20)).price(anyInt());

        StringJoiner joiner = mock(StringJoiner.class);
        when(joiner.length()).thenReturn(42);
        Till watched = spy(new Till());
        when(watched.price(3)).thenReturn(-1);
        System.out.println(joiner.length() + " " + new StringJoiner("").add("real").length() + " " + total(watched, 5));
    }
}

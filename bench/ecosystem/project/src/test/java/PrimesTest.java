import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class PrimesTest {
    @Test
    public void countsThoseBelowAHundred() {
        assertEquals(25, Primes.countBelow(100));
    }

    @Test
    public void runsOnTheChosenJava() {
        assertEquals(System.getenv("JAVA_HOME"), System.getProperty("java.home"));
    }
}

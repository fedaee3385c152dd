import java.util.stream.IntStream;

public class Primes {
    static boolean isPrime(int number) {
        if (number < 2) {
            return false;
        }
        return IntStream.rangeClosed(2, (int) Math.sqrt(number)).noneMatch(divisor -> number % divisor == 0);
    }

    static long countBelow(int limit) {
        return IntStream.range(2, limit).filter(Primes::isPrime).count();
    }

    public static void main(String[] args) {
        System.out.println(countBelow(100_000) + " primes");
    }
}

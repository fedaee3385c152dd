import com.google.common.collect.testing.TestsForListsInJavaUtil;
import com.google.common.collect.testing.TestsForMapsInJavaUtil;
import com.google.common.collect.testing.TestsForQueuesInJavaUtil;
import com.google.common.collect.testing.TestsForSetsInJavaUtil;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestSuite;

/** Runs one in N of Guava's cases for java.util, chosen by name. Prints the failures and the count of each suite. */
public class JavaUtilSuites {
    private final List<String> failures = new ArrayList<>();
    private final int oneIn;
    private int count;

    JavaUtilSuites(int oneIn) {
        this.oneIn = oneIn;
    }

    void run(Test test) {
        if (test instanceof TestSuite suite) {
            Collections.list(suite.tests()).forEach(this::run);
        } else if (test instanceof TestCase single && single.getName().hashCode() % oneIn == 0) {
            count++;
            try {
                single.runBare();
            } catch (Throwable thrown) {
                failures.add(single + ": " + thrown.getClass().getName());
            }
        }
    }

    public static void main(String[] args) {
        for (Supplier<Test> maker : List.<Supplier<Test>>of(TestsForListsInJavaUtil::suite,
                TestsForQueuesInJavaUtil::suite, TestsForSetsInJavaUtil::suite, TestsForMapsInJavaUtil::suite)) {
            JavaUtilSuites results = new JavaUtilSuites(Integer.parseInt(args[0]));
            TestSuite suite = (TestSuite) maker.get();
            results.run(suite);
            results.failures.stream().sorted().forEach(System.out::println);
            System.out.println(suite.getName() + ": " + results.count + " cases, " + results.failures.size() + " failures");
        }
    }
}

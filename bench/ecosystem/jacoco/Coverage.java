import java.io.File;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.tools.ExecFileLoader;

/** Prints what JaCoCo's agent recorded for the classes in a folder. */
public class Coverage {
    public static void main(String[] args) throws Exception {
        ExecFileLoader recorded = new ExecFileLoader();
        recorded.load(new File(args[0]));
        CoverageBuilder coverage = new CoverageBuilder();
        new Analyzer(recorded.getExecutionDataStore(), coverage).analyzeAll(new File(args[1]));
        coverage.getClasses().forEach(each -> System.out.println(
            each.getName() + " lines " + each.getLineCounter() + " branches " + each.getBranchCounter()));
    }
}

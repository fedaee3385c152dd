import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.StringReader;
import java.util.Random;
import java.util.logging.LogManager;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.sax.SAXResult;
import javax.xml.transform.stream.StreamSource;
import org.apache.fop.apps.Fop;
import org.apache.fop.apps.FopFactory;
import org.apache.fop.apps.MimeConstants;

public class Workload {
    public static void main(String[] args) throws Exception {
        Harness harness = new Harness(args);
        LogManager.getLogManager().reset();
        String report = report(harness.size(3, 80));
        FopFactory factory = FopFactory.newInstance(new File(".").toURI());
        harness.run(() -> {
            ByteArrayOutputStream areas = new ByteArrayOutputStream();
            Fop fop = factory.newFop(MimeConstants.MIME_FOP_AREA_TREE, areas);
            TransformerFactory.newDefaultInstance().newTransformer()
                    .transform(new StreamSource(new StringReader(report)), new SAXResult(fop.getDefaultHandler()));
            return "pages=" + fop.getResults().getPageCount() + " lines=" + areas.toString().split("<lineArea").length;
        });
    }

    private static String report(int sections) {
        Random random = new Random(3);
        StringBuilder text = new StringBuilder("""
                <root xmlns="http://www.w3.org/1999/XSL/Format"><layout-master-set>
                <simple-page-master master-name="page" margin="2cm"><region-body/></simple-page-master>
                </layout-master-set><page-sequence master-reference="page"><flow flow-name="xsl-region-body">""");
        for (int section = 0; section < sections; section++) {
            text.append("<block font-size='16pt'>" + Harness.words(random, 3) + "</block>");
            text.append("<block text-align='justify'>" + Harness.words(random, 200) + "</block>");
            text.append("<table table-layout='fixed' width='100%'><table-body>");
            for (int row = 0; row < 6; row++) {
                String cell = "<table-cell border='solid'><block>" + Harness.words(random, 5) + "</block></table-cell>";
                text.append("<table-row>" + cell.repeat(3) + "</table-row>");
            }
            text.append("</table-body></table>");
        }
        return text + "</flow></page-sequence></root>";
    }
}

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.yaml.snakeyaml.Yaml;

public class Workload {
    public static void main(String[] args) throws Exception {
        Harness harness = new Harness(args);
        Random random = new Random(11);
        StringBuilder html = new StringBuilder("<title>Catalogue</title>");
        for (int i = harness.size(50, 6000); i > 0; i--) {
            html.append("<div class='item k%d'><h2>%s</h2><p>%s &amp; <b>%s<a href=/%s>more</a><ul><li>%d<li>%d</div>"
                    .formatted(i % 4, Harness.words(random, 2), Harness.words(random, 20), Harness.word(random),
                            Harness.word(random), i, random.nextInt(999)).replace("<ul>", "</b><ul>"));
        }
        harness.run(() -> {
            Document page = Jsoup.parse(html.toString(), "https://example.org/");
            List<Object> items = new ArrayList<>();
            for (Element item : page.select("div.item:not(.k0)")) {
                items.add(new TreeMap<>(Map.of("title", item.selectFirst("h2").text(), "text", item.select("p").text(),
                        "link", item.selectFirst("a[href]").absUrl("href"), "sizes", item.select("li").eachText())));
            }
            String yaml = new Yaml().dump(items);
            Harness.check(items.equals(new Yaml().load(yaml)), "the items changed in YAML");
            return "items=" + items.size() + " checksum=" + new Harness.Checksum().add(yaml).add(page.outerHtml());
        });
    }
}

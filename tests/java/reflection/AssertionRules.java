// flags: -ea:a... -da:a.b... -ea:a.b.Named -da:a.Late -ea:a.Late -da:a.Off -ea:... -esa -da:java.util...
import java.util.List;

/** The most specific -ea or -da option wins, and the last among equals, whether the VM or the loader decides. */
public class AssertionRules {
    public static void main(String[] args) throws Exception {
        for (boolean loaderDecides : List.of(false, true)) {
            ClassMaker maker = new ClassMaker();
            if (loaderDecides) {
                maker.setClassAssertionStatus("unrelated", true);
            }
            for (String name : List.of("a.One", "a.b.Two", "a.b.c.Three", "a.b.Named", "a.Late", "a.Off", "ab.Four", "Five")) {
                maker.publicClass(name.replace('.', '/'), ClassMaker.OBJECT);
                System.out.println(name + " " + maker.loadClass(name).desiredAssertionStatus());
            }
        }
        System.out.println(List.of(String.class.desiredAssertionStatus(), List.class.desiredAssertionStatus(),
                int.class.desiredAssertionStatus()));
    }
}

// since: 25
// flags: --enable-native-access=ALL-UNNAMED
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;

/** Functions that the foreign linker calls use JNI. A local reference that one deleted must not confuse the next, and theirs end with the call. */
public class JniInDowncall {
    static void call(String name) throws Throwable {
        Linker.nativeLinker().downcallHandle(SymbolLookup.loaderLookup().findOrThrow(name), FunctionDescriptor.ofVoid()).invokeExact();
    }

    static native void callAboveDeleted();

    public static void main(String[] args) throws Throwable {
        System.loadLibrary("JniInDowncall");
        call("delete_the_older");
        call("make_several");
        callAboveDeleted();
    }
}

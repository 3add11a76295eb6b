import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs in the program's sandbox: runs one test of a JUnit 5 file. It speaks as python_tests.py does, with the test
 * classes, between spaces, in place of the file.
 */
public final class LabjudgeTests implements TestExecutionListener, PostDiscoveryFilter {
    private static final int MESSAGE_CHARACTERS = 2000;
    private static final int FRAMES_SHOWN = 50;

    private final String wanted;
    private final List<String> found = new ArrayList<>();
    private Throwable thrown;
    private boolean ran;
    private boolean skipped;

    private LabjudgeTests(String wanted) {
        this.wanted = wanted;
    }

    public static void main(String[] unused) throws Exception {
        // The token stays in this method, out of reflection's reach.
        String[] request = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n");
        System.in.close();
        System.setIn(java.io.InputStream.nullInputStream());
        PrintStream channel = System.out;
        PrintStream errors = System.err;
        System.setOut(errors);
        Launcher launcher = LauncherFactory.create();
        channel.println("ready");
        channel.flush();

        LabjudgeTests watch = new LabjudgeTests(request[3]);
        List<String> classes = Arrays.asList(request[2].split(" "));
        LauncherDiscoveryRequestBuilder discovery = LauncherDiscoveryRequestBuilder.request().filters(watch);
        for (String name : classes) {
            discovery.selectors(DiscoverySelectors.selectClass(name));
        }
        launcher.execute(discovery.build(), watch);

        if (watch.thrown != null && !(watch.thrown instanceof AssertionError)) {
            printCrash(watch.thrown, classes, errors);
            Runtime.getRuntime().halt(1);
        }
        channel.println("\n" + request[0] + " " + watch.report());
        channel.flush();
        Runtime.getRuntime().halt(0);
    }

    @Override
    public FilterResult apply(TestDescriptor test) {
        if (!(test.getSource().orElse(null) instanceof MethodSource)) {
            return FilterResult.included("a class");
        }
        MethodSource method = (MethodSource) test.getSource().get();
        String owner = method.getClassName();
        String name = owner.substring(owner.lastIndexOf('.') + 1).replace('$', '.') + "." + method.getMethodName();
        found.add(name);
        return FilterResult.includedIf(name.equals(wanted));
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        skipped = true;
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            skipped = true;
        } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            thrown = thrown != null ? thrown : result.getThrowable().orElse(new AssertionError());
        } else if (test.isTest()) {
            ran = true;
        }
    }

    private String report() {
        String outcome = thrown != null ? "failed" : ran && !skipped ? "passed" : "skipped";
        String message = thrown == null || thrown.getMessage() == null ? "" : thrown.getMessage();
        List<String> names = new ArrayList<>();
        for (String name : found) {
            names.add(quoted(name));
        }
        return "{\"outcome\": \"" + outcome + "\", \"message\": "
            + quoted(message.substring(0, Math.min(message.length(), MESSAGE_CHARACTERS))) + ", \"found\": " + names + "}";
    }

    private static String quoted(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char each : text.toCharArray()) {
            json.append("\\u").append(Integer.toHexString(0x10000 | each), 1, 5);
        }
        return json.append('"').toString();
    }

    /** As the JVM tells of an uncaught exception, but only down to the test that called the student's code. */
    private static void printCrash(Throwable thrown, List<String> classes, PrintStream errors) {
        Throwable shown = thrown instanceof ExceptionInInitializerError && thrown.getCause() != null ? thrown.getCause() : thrown;
        errors.println("Exception in thread \"main\" " + shown);
        StackTraceElement[] frames = shown.getStackTrace();
        for (int at = 0; at < Math.min(frames.length, FRAMES_SHOWN); at++) {
            if (classes.contains(frames[at].getClassName().split("\\$")[0])) {
                break;
            }
            errors.println("\tat " + frames[at]);
        }
        errors.flush();
    }
}

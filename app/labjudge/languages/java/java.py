"""Java, with the host's JDK."""

import re
from pathlib import Path

from labjudge.domain.limits import MIB, Limits
from labjudge.domain.messages import say
from labjudge.domain.text import printable
from labjudge.languages import lexing
from labjudge.languages.accelerators import accelerator, run_tool
from labjudge.languages.java import java_sources
from labjudge.languages.java.junit import JARS_FOLDER, junit_jars
from labjudge.languages.language import Crash, Language, Launch, Program, SourceFiles
from labjudge.languages.toolchain import Toolchain, find_tool
from labjudge.languages.workspace import Workspace
from labjudge.sandbox.facts import Facts

_YOUNG_MIB = 16
# The same few threads, the same locale and the same encoding on every host; and nothing of the JVM's own on stdout.
_JVM_FLAGS = (
    *("-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1", "-XX:-UsePerfData", "-XX:-UseContainerSupport"),
    "-Djava.io.tmpdir=.",
    *("-XX:+DisableAttachMechanism", "-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xshare:auto"),
    *(
        "-Dfile.encoding=UTF-8",
        "-Dstdout.encoding=UTF-8",
        "-Duser.language=en",
        "-Duser.country=US",
        "-Duser.timezone=UTC",
    ),
)
_JAVAC = (
    *(*_JVM_FLAGS, "-XX:TieredStopAtLevel=1", "-Xms64m", "-Xmx700m", "-Xss64m", "com.sun.tools.javac.Main"),
    # An annotation processor would be the student's code running as the compiler. Inline concatenation starts faster.
    *("-encoding", "UTF-8", "-proc:none", "-XDstringConcat=inline", "-Xmaxerrs", "20", "-d", ".classes"),
)
_USUAL_PROGRAM = r"""import java.io.*;
import java.util.*;
public class Usual {
    public static void main(String[] args) throws IOException {
        new BufferedReader(new InputStreamReader(System.in)).readLine();
        new Scanner(System.in).hasNext();
        Scanner input = new Scanner("a b\n1 2 3.5 c\n");
        String[] words = input.nextLine().split("\\s+");
        System.out.printf("%d %d %.2f %s%n", input.nextInt(), input.nextLong(), input.nextDouble(), input.next());
        System.out.println(new StringTokenizer(String.join(" ", new TreeSet<>(Arrays.asList(words)))).nextToken());
    }
}
"""
_HINTS = {
    "java.util.NoSuchElementException": "no_more_input",
    "java.lang.StackOverflowError": "recursion",
    **dict.fromkeys(("java.io.FileNotFoundException", "java.nio.file.NoSuchFileException"), "no_files"),
}


def _toolchain() -> Toolchain | None:
    """The `java` beside `javac`, as the one on the path may belong to an older runtime."""
    javac = find_tool("javac")
    if javac is None:
        return None
    home = javac.parent.parent
    try:
        version = re.search(r'JAVA_VERSION="(.+)"', (home / "release").read_text(encoding="utf-8"))
    except OSError:
        return None
    settings = [*Path("/etc").glob("java-*"), *Path("/etc").glob("java")]
    return Toolchain(home / "bin/java", f"javac {version[1] if version else '?'}", (str(home), *map(str, settings)))


def _build(source: SourceFiles, workspace: Workspace) -> Program | None:
    files, names, start = java_sources.staged(source, workspace.toolchain.major)
    classes_folder = _shared_classes(workspace.toolchain)
    jars = junit_jars() if workspace.recipe.junit else {}
    workspace.stage({**files, **jars}, names, [classes_folder] if classes_folder else [])
    sharing = [f"-XX:SharedArchiveFile={classes_folder}/javac.jsa"] if classes_folder else []
    javac = [str(workspace.toolchain.path), *sharing, *_JAVAC, *(workspace.recipe.flags or ())]
    javac += ["-cp", ":".join(jars)] if jars else []
    # The second attempt takes only the teacher's files and what the main one needs, not unit tests and drafts.
    needed = [place for place in files if names[place] in (source.main, *dict(workspace.recipe.files))]
    if not workspace.attempt([*javac, *files]) and not (
        len(files) > len(needed) and workspace.attempt([*javac, "-sourcepath", ".", *needed], whole=False)
    ):
        return None
    made = workspace.collect(lambda name: name.startswith(".classes/"))
    classes = {name.removeprefix(".classes/"): content for name, content in made.items()}
    if start is None or f"{start.replace('.', '/')}.class" not in classes:
        workspace.notes.append(say("compile.no_java_main"))
        return None
    started = start.rpartition(".")[2]
    if others := [main for main in java_sources.all_mains(source) if main and main != started]:
        workspace.notes.append(say("compile.java_main_chosen", started=started, others=others[:8]))
    return Program(JAVA, classes | jars, start, names)


def _shared_classes(toolchain: Toolchain) -> str | None:
    """javac's classes, already parsed."""

    def make(folder: Path) -> None:
        (folder / "SelfTest.java").write_text(JAVA.self_test, encoding="utf-8")
        run_tool([toolchain.path, "-XX:DumpLoadedClassList=classes", *_JAVAC, "SelfTest.java"], folder)
        dump = ("-Xshare:dump", "-XX:SharedClassListFile=classes", "-XX:SharedArchiveFile=javac.jsa")
        run_tool([toolchain.path, "-XX:+UseSerialGC", "-Xmx700m", *dump], folder)

    return accelerator("javac-classes", [toolchain.path, toolchain.version], make)


def _library_classes(toolchain: Toolchain) -> str | None:
    """What beginners read and print with, already parsed. The JDK's own archive lacks `Scanner` and its locales."""

    def make(folder: Path) -> None:
        (folder / "Usual.java").write_text(_USUAL_PROGRAM, encoding="utf-8")
        run_tool([toolchain.path, *_JAVAC, "Usual.java"], folder)
        run_tool([toolchain.path, *_JVM_FLAGS, "-XX:DumpLoadedClassList=used", "-cp", ".classes", "Usual"], folder)
        # With the JDK's own list, no program starts more slowly than it would without this archive.
        lists = (toolchain.path.parent.parent / "lib/classlist", folder / "used")
        (folder / "classes").write_bytes(b"".join(re.sub(rb" id: \d+", b"", each.read_bytes()) for each in lists))
        dump = ("-Xshare:dump", "-XX:SharedClassListFile=classes", "-XX:SharedArchiveFile=library.jsa")
        run_tool([toolchain.path, "-XX:+UseSerialGC", "-Xmx700m", *dump], folder)

    return accelerator("java-library", [toolchain.path, toolchain.version, _USUAL_PROGRAM], make, thorough=True)


def _launch(program: Program, toolchain: Toolchain) -> Launch:
    classes_folder = _library_classes(toolchain)
    sharing = [f"-XX:SharedArchiveFile={classes_folder}/library.jsa"] if classes_folder else []
    readable = (*toolchain.readable, *([classes_folder] if classes_folder else []))
    # The jars come first, so that no class of a student's can take the place of one of JUnit's.
    class_path = ":".join([*(name for name in program.files if name.startswith(JARS_FOLDER)), "."])

    def argv(limits: Limits) -> list[str]:
        mib = max(8, limits.memory_bytes // MIB)
        memory = [
            f"-Xmx{mib + _YOUNG_MIB}m",
            f"-Xms{mib // 2 + _YOUNG_MIB}m",
            f"-Xmn{_YOUNG_MIB}m",
            f"-Xss{min(mib // 4, 512)}m",
        ]
        return [
            str(toolchain.path),
            *_JVM_FLAGS,
            *sharing,
            *memory,
            "-XX:+ExitOnOutOfMemoryError",
            "-cp",
            class_path,
            program.entry,
        ]

    return Launch(argv, {"LC_ALL": "C.UTF-8"}, readable)


def _read_crash(facts: Facts, program: Program) -> Crash:
    full_heap = b"Terminating due to java.lang.OutOfMemoryError"
    if facts.exit_code == 3 and (full_heap in facts.stderr_end or full_heap in facts.stdout[-200:]):
        return Crash(out_of_memory=True)
    if facts.exit_code != 1:
        return Crash()
    summary = say("crash.exit_code_or_exception")
    thrown = last_exception(facts, program)
    if not thrown:
        return Crash(summary)
    exception, own = thrown
    if exception.startswith("java.lang.OutOfMemoryError") and "native thread" not in exception:
        return Crash(out_of_memory=True)
    if own:
        detail = say("crash.raised_at", exception=exception[:300], file=own[0][0], line=own[0][1])
    else:
        detail = say("crash.raised", exception=exception[:300])
    if hint := _HINTS.get(exception.partition(":")[0]):
        detail = say("crash.with_hint", detail=detail, hint=say(f"crash.hint_{hint}"))
    return Crash(summary, detail)


def last_exception(facts: Facts, program: Program) -> tuple[str, list[tuple[str, int]]] | None:
    """The root cause's first line, and the student's own files and lines in its stack, the innermost first."""
    streams = (printable(facts.stderr_end), printable(facts.stderr))
    traces = (
        re.findall(r'(?s)(?:Exception in thread "main"|\nCaused by:) ([^\n]+)(.*?)(?=\nCaused by:|\Z)', text)
        for text in streams
    )
    trace = next(filter(None, traces), None)
    if not trace:
        return None
    exception, frames = trace[-1]
    files = {place.rpartition("/")[2]: name for place, name in program.names.items()}
    places = re.findall(r"\tat [^/\s(]++\((.{1,300}):(\d{1,9})\)", frames)
    return exception, [(files[file], int(line)) for file, line in places if file in files]


JAVA = Language(
    name="java",
    title="Java",
    extensions=(".java", ".jav"),
    tool="javac",
    packages="default-jdk-headless",
    toolchain=_toolchain,
    not_code=lexing.JAVA,
    mains=java_sources.programs,
    build=_build,
    launch=_launch,
    read_crash=_read_crash,
    time_factor=3,
    spare_bytes=160 * MIB,
    idle_bytes=32 * MIB,
    spare_threads=24,
    bound_address_space=False,
    self_test="""import java.util.*;
public class SelfTest {
    public static void main(String[] args) {
        List<Integer> numbers = new ArrayList<>(List.of(new Scanner(System.in).nextInt(), Integer.parseInt(args[0])));
        System.out.printf("%d%n", numbers.stream().mapToInt(number -> number).sum());
    }
}
""",
)

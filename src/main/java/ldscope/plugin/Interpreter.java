package ldscope.plugin;

import java.util.List;
import ldscope.Internal;
import ldscope.sysroot.RootFile;

/**
 * One interpreter of a language, by the path that starts it: a virtual environment differs from its base in nothing else.
 *
 * @param release such as 3.12; empty if nothing tells
 * @param folders where it seeks modules, without the script's folder and without those that are not there
 */
@Internal
public record Interpreter(Language language, String path, RootFile file, String release, List<String> folders) {}

package ldscope.sysroot;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import ldscope.Internal;

/**
 * What bears on loading besides the files.
 *
 * @param host its name, or empty
 * @param env the loader and plugin variables
 * @param gpuDriver the version of NVIDIA's kernel driver, if it is loaded
 * @param kernelModules the loaded kernel modules, if known
 */
public record Machine(
        String host,
        Map<String, String> env,
        String cwd,
        Cpu cpu,
        Optional<String> gpuDriver,
        Set<String> kernelModules) {
    /** A root that is only files. */
    public static final Machine BARE = new Machine("", Map.of(), "/", Cpu.UNKNOWN, Optional.empty(), Set.of());

    public Machine withEnv(Map<String, String> variables) {
        return new Machine(host, variables, cwd, cpu, gpuDriver, kernelModules);
    }

    /** As a shell on it that has other variables, in another folder. */
    @Internal
    public Machine withShell(Map<String, String> variables, String folder) {
        return new Machine(host, variables, folder, cpu, gpuDriver, kernelModules);
    }
}

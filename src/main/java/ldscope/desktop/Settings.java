package ldscope.desktop;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import ldscope.drawing.Theme;

/** What the window remembers from one run to the next. The lists are newest first. */
record Settings(Theme theme, int width, int height, List<Target> recent, List<String> hosts) {
    static final Settings DEFAULT = new Settings(Theme.LIGHT, 1600, 1000, List.of(), List.of());

    private static final int MAX_REMEMBERED = 8;

    Settings {
        Objects.requireNonNull(theme);
        recent = List.copyOf(recent);
        hosts = List.copyOf(hosts);
    }

    Settings withTheme(Theme theme) {
        return new Settings(theme, width, height, recent, hosts);
    }

    Settings withSize(int width, int height) {
        return new Settings(theme, width, height, recent, hosts);
    }

    Settings withRecent(Target target) {
        return new Settings(theme, width, height, first(target, recent), hosts);
    }

    Settings withHost(String host) {
        return new Settings(theme, width, height, recent, first(host, hosts));
    }

    private static <T> List<T> first(T newest, List<T> others) {
        return Stream.concat(Stream.of(newest), others.stream())
                .distinct()
                .limit(MAX_REMEMBERED)
                .toList();
    }
}

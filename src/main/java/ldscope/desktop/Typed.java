package ldscope.desktop;

/** Text as people type or paste it into a field. */
final class Typed {
    private Typed() {}

    /** Without the blanks or quotes around it. */
    static String bare(String typed) {
        return typed.strip().replaceFirst("^(['\"])(.*)\\1$", "$2");
    }

    /** A path on this machine, which may start at the home folder. */
    static String hostPath(String typed) {
        String bare = bare(typed);
        return bare.equals("~") || bare.startsWith("~/") ? System.getProperty("user.home") + bare.substring(1) : bare;
    }
}

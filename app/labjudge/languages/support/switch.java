// Chooses among a program's edits at run time: see Editor in editing/sites.py.
final class labjudge_Switch {
    static final int site = setting("LABJUDGE_SITE"), variant = setting("LABJUDGE_VARIANT");
    static final int limit = setting("LABJUDGE_STEPS");
    static final boolean[] met = new boolean[4096];
    static int steps;

    static int setting(java.lang.String name) {
        return java.lang.Integer.parseInt(java.lang.System.getenv(name));
    }

    static int step(int here) {
        steps++;
        if (site == 0) {
            if (!met[here]) java.lang.System.err.println("@site " + here);
            if ((steps & (steps - 1)) == 0) java.lang.System.err.println("@steps " + steps);
            met[here] = true;
        }
        if (steps > limit) java.lang.Runtime.getRuntime().halt(99);
        return here == site ? variant : 0;
    }
}

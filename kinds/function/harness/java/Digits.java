public class Digits {
    public static int digitSum(int number) {
        return 0;
    }
}

public class Digits {
    public static int digitSum(int number) {
        return number == 0 ? 0 : number % 10 + digitSum(number / 10);
    }
}

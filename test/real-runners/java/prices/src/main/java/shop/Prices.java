package shop;

public class Prices {
    public static int total(int a, int b) {
        return a + b + 1;
    }
}

import java.util.Scanner;

/** The array has room for only the small cases. */
public class TooSmall {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int count = input.nextInt();
        int[] numbers = new int[10_000];
        long pairs = 0;
        for (int b = 0; b < count; b++) {
            numbers[b] = input.nextInt();
            for (int a = 0; a < b; a++) if (numbers[a] > numbers[b]) pairs++;
        }
        System.out.println(pairs);
    }
}

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.InputStreamReader;

/** A Fenwick tree counts the earlier numbers that are no larger. */
public class Fenwick {
    public static void main(String[] args) throws IOException {
        var input = new StreamTokenizer(new InputStreamReader(new BufferedInputStream(System.in)));
        int[] tree = new int[1_000_001];
        long pairs = 0;
        input.nextToken();
        for (int seen = 0; input.nextToken() != StreamTokenizer.TT_EOF; seen++) {
            int number = (int) input.nval;
            pairs += seen;
            for (int at = number; at > 0; at -= at & -at) pairs -= tree[at];
            for (int at = number; at < tree.length; at += at & -at) tree[at]++;
        }
        System.out.println(pairs);
    }
}

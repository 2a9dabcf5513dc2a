import io.lanewise.data.RowStream;
import io.lanewise.data.Table;
import io.lanewise.data.TableReader;
import io.lanewise.model.Encoding;
import java.io.IOException;
import java.nio.file.Path;

/** For load.py: loads FILE, or streams it if its number of features follows, and prints the seconds. */
public class Load {
  public static void main(String[] args) throws IOException {
    Path file = Path.of(args[0]);
    long start = System.nanoTime();
    if (args.length == 1) {
      Table table = new TableReader().read(file);
      table.encodeInPlace(table.fit(table.allRows()), table.allRows());
    } else {
      Encoding encoding = Encoding.identity(Integer.parseInt(args[1]));
      try (RowStream stream = new TableReader().stream(file, encoding, true)) {
        while (stream.next() != null) {}
      }
    }
    System.out.println((System.nanoTime() - start) / 1e9);
  }
}

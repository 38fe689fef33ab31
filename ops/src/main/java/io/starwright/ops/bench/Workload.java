package io.starwright.ops.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.starwright.routes.files.Disk;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Two days of a retailer. At scale 1, day 1 has 200,000 customers, 20,000 products and 2 million
 * sales, 0.5% of them to unknown customers. Day 2 has every customer again (5% moved or married, 5%
 * with a new mail address, 1% new) and a tenth of the sales.
 */
public final class Workload {

  private static final int SECONDS = 86_400;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private final Random random = new Random(42);
  private final Path folder;
  private final int products;
  private final int sales;
  private final int strangers;
  private final List<String[]> customers = new ArrayList<>();
  private final List<String> catalogue = new ArrayList<>();
  private long lastSale;

  private Workload(Path folder, double scale) {
    this.folder = folder;
    this.products = (int) Math.max(1, 20_000 * scale);
    this.sales = (int) (2_000_000 * scale);
    this.strangers = (int) Math.max(1, 1_000 * scale);
  }

  /** Writes {@code day1} and {@code day2} in a folder. */
  public static void write(Path folder, double scale) {
    new Workload(folder, scale).write((int) Math.max(1, 200_000 * scale));
  }

  private void write(int regulars) {
    IntStream.range(0, regulars).forEach(i -> enrol(time(1, 0)));
    IntStream.range(0, products)
        .forEach(i ->
            catalogue.add(code("P", i, 6) + ",Product " + i + ",Category" + random.nextInt(50)));
    deliver(1, sales, strangers);
    for (String[] customer : customers) {
      if (random.nextInt(20) == 0) {
        customer[2] = "new-" + customer[2];
        customer[5] = time(2, 1);
      }
      if (random.nextInt(20) == 0) {
        boolean moves = random.nextBoolean();
        customer[moves ? 3 : 4] =
            moves ? "City" + (500 + random.nextInt(100)) : customer[4].equals("M") ? "S" : "M";
        customer[5] = time(2, 1 + random.nextInt(SECONDS - 1));
      }
    }
    IntStream.range(0, regulars / 100).forEach(i -> enrol(time(2, 1)));
    deliver(2, sales / 10, strangers + strangers / 10);
  }

  private void enrol(String time) {
    int number = customers.size();
    customers.add(
        new String[] {
          code("C", number, 7),
          "First" + random.nextInt(5000) + " Last" + random.nextInt(20_000),
          "user" + number + "@example.com",
          "City" + random.nextInt(500),
          random.nextBoolean() ? "M" : "S",
          time
        });
  }

  private void deliver(int day, int count, int unknownCodes) {
    write(
        day,
        "customers",
        "code,name,email,city,marital_status,updated_at",
        customers.stream().map(fields -> String.join(",", fields)));
    write(day, "products", "code,name,category", catalogue.stream());
    write(
        day,
        "sales",
        "id,ts,customer_code,product_code,qty,amount",
        LongStream.range(0, count)
            .mapToObj(i -> {
              int quantity = 1 + random.nextInt(9);
              return ++lastSale
                  + ","
                  + time(day, (int) (i * SECONDS / count))
                  + ","
                  + (random.nextInt(200) == 0
                      ? code("X", random.nextInt(unknownCodes), 7)
                      : code("C", random.nextInt(customers.size()), 7))
                  + ","
                  + code("P", random.nextInt(products), 6)
                  + ","
                  + quantity
                  + ","
                  + BigDecimal.valueOf(quantity * (100L + random.nextInt(19_901)), 2);
            }));
  }

  private void write(int day, String table, String header, Stream<String> rows) {
    Disk.write(
        folder.resolve("day" + day).resolve(table + ".csv"),
        out -> {
          PrintWriter text =
              new PrintWriter(new BufferedWriter(new OutputStreamWriter(out, UTF_8)));
          Stream.concat(Stream.of(header), rows)
              .forEachOrdered(row -> text.append(row).append('\n'));
          if (text.checkError()) {
            throw new IOException("Cannot write the workload to " + folder);
          }
        });
  }

  private static String code(String prefix, int number, int digits) {
    String text = String.valueOf(number);
    return prefix + "0".repeat(Math.max(0, digits - text.length())) + text;
  }

  private static String time(int day, int second) {
    return TIME.format(LocalDate.of(2026, 1, day).atStartOfDay().plusSeconds(second));
  }
}

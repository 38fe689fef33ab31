package io.starwright.ops.demo;

import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files that a fictitious grocer sends over four days. The same seed gives the same files. */
final class Shop {

  static final LocalDate FIRST_DAY = LocalDate.of(2024, 3, 4);
  static final String BRIDE = "L1007";
  static final String MOVER = "L1012";
  static final String LATECOMER = "L1061";
  static final String STOCK_ACCOUNT = "STOCK";

  private static final List<String> GIVEN_NAMES =
      List.of(
          "Anna", "Bence", "Csilla", "Dávid", "Emma", "Ferenc", "Hanna", "Levente", "Nóra", "Péter",
          "Réka", "Zoltán");
  private static final List<String> FAMILY_NAMES =
      List.of(
          "Balogh", "Farkas", "Horváth", "Kiss", "Kovács", "Molnár", "Nagy", "Németh", "Szabó",
          "Tóth", "Varga");
  private static final List<String> TOWNS = List.of("Győr", "Pécs", "Szeged");
  private static final List<Product> PRODUCTS =
      List.of(
          new Product("Rye bread", "Bakery", "2.40"),
          new Product("Butter croissant", "Bakery", "0.95"),
          new Product("Whole milk 1 l", "Dairy", "1.15"),
          new Product("Sour cream", "Dairy", "1.35"),
          new Product("Trappist cheese", "Dairy", "4.80"),
          new Product("Apples 1 kg", "Produce", "1.70"),
          new Product("Sweet peppers 1 kg", "Produce", "3.10"),
          new Product("Ground paprika", "Pantry", "2.65"),
          new Product("Acacia honey", "Pantry", "7.90"),
          new Product("Ground coffee", "Drinks", "5.45"),
          new Product("Mineral water", "Drinks", "0.55"),
          new Product("Dry sausage", "Meat", "6.20"));

  private record Product(String name, String category, String price) {}

  record Customer(String name, String city, String status, String updatedAt) {}

  private final Random random;
  private final Path folder;
  private final Map<String, Customer> customers = new TreeMap<>();
  private int receipt = 50_000;

  Shop(long seed, Path folder) {
    this.random = new Random(seed);
    this.folder = folder;
    for (int card = 1001; card <= 1060; card++) {
      customers.put(
          "L" + card,
          new Customer(
              pick(GIVEN_NAMES) + " " + pick(FAMILY_NAMES),
              pick(TOWNS),
              random.nextBoolean() ? "single" : "married",
              FIRST_DAY.minusDays(10 + random.nextInt(700)) + " 10:00:00"));
    }
    customers.put(BRIDE, new Customer("Anna Kovács", "Győr", "single", "2023-05-12 10:00:00"));
    customers.put(MOVER, new Customer("Péter Varga", "Pécs", "married", "2022-11-03 10:00:00"));
  }

  /** Writes the reference database in which a town's county is looked up. */
  static void writeGazetteer(Path file) {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = database.createStatement()) {
      statement.execute("create table towns (town text primary key, county text)");
      statement.execute(
          "insert into towns values ('Győr', 'Győr-Moson-Sopron'), ('Pécs', 'Baranya'), ('Szeged',"
              + " 'Csongrád-Csanád')");
    } catch (SQLException e) {
      throw new LoadFailure(file + " cannot be written: " + e.getMessage(), e);
    }
  }

  /** Writes the files of a day, from 0, and returns what happened on it. */
  String deliver(int day) {
    LocalDate date = FIRST_DAY.plusDays(day);
    List<String> lines =
        new ArrayList<>(List.of("receipt,line,sold_at,store,store_town,card,sku,qty,price"));
    for (int minute = 7 * 60; minute < 19 * 60; minute += 3 + random.nextInt(8)) {
      sell(lines, date, minute, random.nextInt(4) == 0 ? "" : "L" + (1001 + random.nextInt(60)));
    }
    List.of(BRIDE, MOVER).forEach(card -> sell(lines, date, 19 * 60, card));
    String story =
        switch (day) {
          case 0 ->
              "The first files come: the products, the day's receipts and orders, and the customers"
                  + " of three systems.";
          case 1 -> {
            sell(lines, date, 19 * 60 + 10, LATECOMER);
            lines.add(line(++receipt, 1, date, 20 * 60, STOCK_ACCOUNT, 2, "-14"));
            yield "A new member shops with card "
                + LATECOMER
                + ", but her form is still in a drawer.\n"
                + "A clerk writes off sour milk, and books it to a customer "
                + STOCK_ACCOUNT
                + " that does not exist.";
          }
          case 2 -> {
            customers.put(BRIDE, new Customer("Anna Szabó", "Győr", "married", date + " 11:00:00"));
            sell(lines, date, 19 * 60 + 10, LATECOMER);
            lines.add(line(++receipt, 1, date, 19 * 60 + 20, "", 0, "two"));
            yield "Anna Kovács marries, and is now Anna Szabó. One till sends a quantity in words.";
          }
          default -> {
            customers.put(
                LATECOMER,
                new Customer("Réka Tóth", "Szeged", "single", FIRST_DAY.plusDays(1) + " 19:05:00"));
            customers.put(
                MOVER,
                new Customer(
                    "Péter Varga", "Szeged", "married", FIRST_DAY.plusDays(1) + " 08:00:00"));
            sell(lines, date, 19 * 60 + 10, "L1O25");
            yield "The form for "
                + LATECOMER
                + " is typed in at last. Péter Varga mentions that he moved two days ago.\n"
                + "A cashier types the card L1025 with the letter O.";
          }
        };
    write("receipts-" + date + ".csv", lines);
    write(
        "products.csv",
        Stream.concat(
                Stream.of("sku,name,category"),
                IntStream.range(0, PRODUCTS.size())
                    .mapToObj(i ->
                        sku(i) + "," + PRODUCTS.get(i).name() + "," + PRODUCTS.get(i).category()))
            .toList());
    write(
        "customers.csv",
        Stream.concat(
                Stream.of("card,name,email,city,marital_status,born,updated_at"),
                customers.entrySet().stream()
                    .map(entry ->
                        String.join(
                            ",",
                            entry.getKey(),
                            entry.getValue().name(),
                            email(entry.getKey()),
                            entry.getValue().city(),
                            entry.getValue().status(),
                            born(entry.getKey()).toString(),
                            entry.getValue().updatedAt())))
            .toList());
    write("accounts.csv", OtherSystems.accounts(customers));
    write("orders-" + date + ".csv", OtherSystems.orders(date));
    write("clients.csv", OtherSystems.clients());
    return story;
  }

  static String email(String card) {
    return card.toLowerCase(Locale.ROOT) + "@example.com";
  }

  static LocalDate born(String card) {
    return LocalDate.of(1950, 1, 1).plusDays(Integer.parseInt(card.substring(1)) * 7919L % 18_000);
  }

  private void sell(List<String> lines, LocalDate date, int minute, String card) {
    receipt++;
    for (int line = 1, count = 1 + random.nextInt(4); line <= count; line++) {
      lines.add(
          line(
              receipt,
              line,
              date,
              minute,
              card,
              random.nextInt(PRODUCTS.size()),
              String.valueOf(1 + random.nextInt(3))));
    }
  }

  private static String line(
      int receipt,
      int line,
      LocalDate date,
      int minute,
      String card,
      int product,
      String quantity) {
    int store = receipt % TOWNS.size();
    return String.join(
        ",",
        String.valueOf(receipt),
        String.valueOf(line),
        date + " " + LocalTime.MIDNIGHT.plusMinutes(minute) + ":00",
        "S" + (store + 1),
        TOWNS.get(store),
        card,
        sku(product),
        quantity,
        PRODUCTS.get(product).price());
  }

  private static String sku(int product) {
    return "P" + (101 + product);
  }

  private String pick(List<String> words) {
    return words.get(random.nextInt(words.size()));
  }

  private void write(String name, List<String> lines) {
    Path file = folder.resolve(name);
    Disk.write(file, String.join("\n", lines) + "\n");
    // A load waits for a file that was written a moment ago.
    Disk.backdate(file, Duration.ofMinutes(1));
  }
}

package io.starwright.ops.demo;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.starwright.config.model.Project;
import io.starwright.config.reading.InvalidProjectException;
import io.starwright.ops.cli.Terminal;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.LoadFailure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Generates a small retail project, loads it day by day, and shows what happened. */
@Command(
    description = "Generate a small shop, load four days, show what happened and open the console.",
    mixinStandardHelpOptions = true)
public final class DemoCommand implements Callable<Integer> {

  private static final int DAYS = 4;

  private final Terminal terminal;
  private final Function<List<String>, Integer> starwright;

  @Option(
      names = "--project",
      paramLabel = "DIR",
      description = "A new or empty folder. Default: starwright-demo, or the next free name.")
  @Nullable Path given;

  @Option(names = "--seed", paramLabel = "NUMBER", description = "Gives other customers and sales.")
  long seed = 1;

  @Option(
      names = "--serve",
      negatable = true,
      fallbackValue = "true",
      description = "End in the console. Default: only at a terminal.")
  @Nullable Boolean serve;

  /** Takes the way to run a command, as a user would. */
  public DemoCommand(Terminal terminal, Function<List<String>, Integer> starwright) {
    this.terminal = terminal;
    this.starwright = starwright;
  }

  @Override
  public Integer call() {
    Path folder =
        given != null
            ? given
            : IntStream.iterate(1, i -> i + 1)
                .mapToObj(i -> Path.of("starwright-demo" + (i == 1 ? "" : "-" + i)))
                .filter(Files::notExists)
                .findFirst()
                .orElseThrow();
    if (!Disk.list(folder).isEmpty()) {
      throw new InvalidProjectException(folder + " is not empty. Give the demo a new folder.");
    }
    Disk.copyResource(DemoCommand.class, Project.FILE_NAME, folder.resolve(Project.FILE_NAME));
    Shop.writeGazetteer(folder.resolve("gazetteer.db"));
    Shop shop = new Shop(seed, folder.resolve("data"));
    for (int day = 0; day < DAYS; day++) {
      LocalDate date = Shop.FIRST_DAY.plusDays(day);
      show(
          folder,
          DateTimeFormatter.ofPattern("EEEE, d MMMM yyyy", Locale.ENGLISH).format(date),
          shop.deliver(day),
          "run",
          "--as-of",
          date + "T23:00");
    }
    show(
        folder,
        "The marriage",
        "Anna's sales stay with the version of their day. Her name is overwritten, and the old one"
            + " kept beside it.",
        "query",
        salesByVersion(Shop.BRIDE));
    show(
        folder,
        "The late move",
        "Péter's history was split after the fact, and the sales since his move followed.",
        "query",
        salesByVersion(Shop.MOVER));
    show(
        folder,
        "One customer from three systems",
        "Cards, web accounts and invoice clients are matched. Each value comes from the system that"
            + " is trusted with it.\n"
            + "Invoicing has not heard of Anna's marriage, so an operator is asked whether she is"
            + " still its client.",
        "query",
        "select name, phone, vat_number, source_mask, source_systems from dim_customer where"
            + " is_current and vat_number like 'HU%' order by 1");
    show(
        folder,
        "The missing members",
        "No sale was dropped. The late form filled its placeholder; "
            + Shop.STOCK_ACCOUNT
            + " and a mistyped card still need a decision.",
        "query",
        "select natural_key, status, row_count, first_load_id, found_in, missing_from from"
            + " etl.missing_members order by 1");
    show(
        folder,
        "The totals",
        "The aggregate has followed every load.",
        "query",
        "select store_town, sum(revenue) as revenue, sum(receipts) as receipts from agg_daily group"
            + " by 1 order by 1");
    terminal.print(
        "The project is in "
            + folder
            + ", and its mail in "
            + folder.resolve(".starwright/outbox")
            + ". Next, try:\n"
            + Stream.of("explain customer loyalty " + Shop.BRIDE, "tasks", "undo", "plan", "serve")
                .map(command -> "  starwright " + command + " --project " + folder)
                .collect(joining("\n")));
    if (!requireNonNullElse(serve, Terminal.isInteractive())) {
      return 0;
    }
    terminal.print(
        "\n"
            + "Some tasks are left for you: a mistyped card, a customer that does not exist, a"
            + " doubtful match, and a quantity in words.");
    return starwright.apply(List.of("serve", "--port", "0", "--project", folder.toString()));
  }

  private static String salesByVersion(String card) {
    return "select name, previous_name, city, marital_status, valid_from::date as since, count(*)"
        + " as sales, sum(amount) as amount from fact_sales join dim_customer using"
        + " (customer_key) where source_id = '"
        + card
        + "' group by all order by since";
  }

  private void show(Path folder, String title, String story, String... command) {
    terminal.print("== " + title + " " + "=".repeat(76 - title.length()) + "\n" + story + "\n");
    if (starwright.apply(
            Stream.concat(Stream.of(command), Stream.of("--project", folder.toString())).toList())
        != 0) {
      throw new LoadFailure("The demo stopped at: starwright " + command[0]);
    }
    terminal.print("");
  }
}

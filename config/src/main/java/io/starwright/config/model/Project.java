package io.starwright.config.model;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a {@code starwright.yaml} says.
 *
 * @param folder where relative paths start
 * @param text the model file as written, with no environment value filled in
 */
public record Project(
    String name,
    Path folder,
    String text,
    WarehouseSettings warehouse,
    ZoneId timezone,
    @Nullable MailSettings mail,
    List<SourceTable> tables,
    List<Dimension> dimensions,
    List<Fact> facts,
    List<Aggregate> aggregates,
    List<Control> controls,
    Hooks hooks,
    Retention retention) {

  public static final String FILE_NAME = "starwright.yaml";

  /** Where Starwright keeps its own files for this project. */
  public Path stateFolder() {
    return folder.resolve(".starwright");
  }

  /** A moment as the project's people read it: in its zone, to the second. */
  public String format(Instant moment) {
    return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT)
        .withZone(timezone)
        .format(moment);
  }

  public Optional<Dimension> dimension(String name) {
    return dimensions.stream().filter(dimension -> dimension.name().equals(name)).findFirst();
  }

  public Optional<Fact> fact(String name) {
    return facts.stream().filter(fact -> fact.name().equals(name)).findFirst();
  }
}

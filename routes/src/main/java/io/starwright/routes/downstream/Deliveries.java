package io.starwright.routes.downstream;

import io.starwright.config.model.Downstream;
import io.starwright.config.model.Project;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.change.TableVersion;
import io.starwright.warehouse.downstream.MartLoad;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * What each receiver was last given. It lies in the state folder: a restore does not take marts
 * back, and a hook may have the warehouse open when its outcome is known.
 */
public final class Deliveries {

  private static final JsonMapper JSON = new JsonMapper();

  /**
   * One receiver's record.
   *
   * @param held the token of each table's version, by the table's name
   * @param error why the last attempt failed; null if it did not
   */
  public record Delivery(
      String kind,
      String name,
      String address,
      Map<String, String> held,
      @Nullable Instant deliveredAt,
      @Nullable String error) {

    /** A mart or an export is known by its place, and two hooks may well share theirs. */
    public boolean isOf(Downstream.Receiver receiver) {
      return kind.equals(receiver.kind())
          && address.equals(receiver.address())
          && (!(receiver instanceof Downstream.Call) || name.equals(receiver.name()));
    }
  }

  private final Path file;
  private final List<Delivery> all;

  public Deliveries(Project project) {
    this.file = fileOf(project);
    this.all = new ArrayList<>(Files.exists(file) ? read(file) : List.of());
  }

  public static Path fileOf(Project project) {
    return project.stateFolder().resolve("deliveries.json");
  }

  /** With no record, every receiver counts as behind, and the next delivery makes a new one. */
  private static List<Delivery> read(Path file) {
    try {
      return List.of(JSON.readValue(file, Delivery[].class));
    } catch (JacksonException damaged) {
      return List.of();
    }
  }

  public List<Delivery> all() {
    return List.copyOf(all);
  }

  public Delivery of(Downstream.Receiver receiver) {
    return all.stream()
        .filter(delivery -> delivery.isOf(receiver))
        .findFirst()
        .orElseGet(() ->
            new Delivery(
                receiver.kind(), receiver.name(), receiver.address(), Map.of(), null, null));
  }

  /** The names of the tables in which a receiver differs from the star. */
  public List<String> lacking(Downstream.Receiver receiver, List<TableVersion> star) {
    Map<String, String> held = of(receiver).held();
    Map<String, String> wanted = wanted(receiver, star);
    // A mart keeps the dimensions that it gets no more.
    return Stream.concat(
            wanted.keySet().stream(),
            receiver instanceof Downstream.Mart ? Stream.empty() : held.keySet().stream())
        .distinct()
        .filter(table -> !Objects.equals(held.get(table), wanted.get(table)))
        .toList();
  }

  private static Map<String, String> wanted(Downstream.Receiver receiver, List<TableVersion> star) {
    Map<String, String> tokens = new TreeMap<>();
    star.stream()
        .filter(table -> !(receiver instanceof Downstream.Mart mart) || MartLoad.gets(mart, table))
        .forEach(table -> tokens.put(table.table().name(), table.token()));
    return tokens;
  }

  public void succeeded(Downstream.Receiver receiver, List<TableVersion> star) {
    save(receiver, wanted(receiver, star), Instant.now(), null);
  }

  public void failed(Downstream.Receiver receiver, String error) {
    save(receiver, of(receiver).held(), of(receiver).deliveredAt(), error);
  }

  private void save(
      Downstream.Receiver receiver,
      Map<String, String> held,
      @Nullable Instant deliveredAt,
      @Nullable String error) {
    all.removeIf(delivery -> delivery.isOf(receiver));
    all.add(
        new Delivery(
            receiver.kind(), receiver.name(), receiver.address(), held, deliveredAt, error));
    Disk.write(file, JSON.writerWithDefaultPrettyPrinter().writeValueAsString(all));
  }
}

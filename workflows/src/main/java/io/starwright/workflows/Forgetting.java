package io.starwright.workflows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.starwright.config.model.Dimension;
import io.starwright.config.model.Project;
import io.starwright.routes.downstream.Occasion;
import io.starwright.routes.extract.FileErasure;
import io.starwright.routes.files.Disk;
import io.starwright.routes.files.KeptFiles;
import io.starwright.routes.mail.Mailbox;
import io.starwright.routes.survey.SavedProfile;
import io.starwright.warehouse.audit.Erasure;
import io.starwright.warehouse.ledger.Load;
import io.starwright.warehouse.sql.LoadFailure;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Erases a member everywhere, and remembers that it did, so that a restore cannot bring the member
 * back.
 */
public final class Forgetting {

  private final Session session;
  private final Project project;
  private final Path journal;

  public Forgetting(Session session) {
    this.session = session;
    this.project = session.project();
    this.journal = journalOf(project);
  }

  public static Path journalOf(Project project) {
    return project.stateFolder().resolve("forgotten");
  }

  /**
   * Erases a member, and returns what the user should know.
   *
   * @throws LoadFailure if the dimension has never had the key
   */
  public List<String> forget(Dimension dimension, List<String> key) {
    if (!session.warehouse().upkeep().knows(dimension, key)) {
      throw new LoadFailure(
          dimension.table()
              + " knows nothing of "
              + String.join(", ", key)
              + ", so nothing was erased.");
    }
    String entry =
        Stream.concat(Stream.of(dimension.name()), key.stream())
            .map(text -> URLEncoder.encode(text, UTF_8))
            .collect(joining(" "));
    Disk.write(
        journal,
        Stream.concat(Disk.lines(journal).stream(), Stream.of(entry))
            .distinct()
            .collect(joining("\n", "", "\n")));
    List<String> remarks = new ArrayList<>(erase(dimension, key));
    session.compact();
    remarks.addAll(Publisher.afterChange(session, Occasion.of(Occasion.Event.FORGET)).remarks());
    return remarks;
  }

  private List<String> erase(Dimension dimension, List<String> key) {
    Erasure.Erased erased = session.warehouse().upkeep().forget(dimension, key);
    FileErasure files = new FileErasure(project, session.warehouse(), dimension, erased);
    new KeptFiles(project, session.warehouse()).prune();
    List<String> remarks =
        files.erase(session.warehouse().loads().all().stream().map(Load::id).toList());
    new SavedProfile(project).erase();
    new Mailbox(project)
        .erase(
            Stream.concat(erased.values().stream(), files.erasedValues().stream())
                .collect(toSet()));
    return remarks;
  }

  /** Erases again every member that was ever forgotten here. */
  List<String> repeat() {
    List<String> remarks = new ArrayList<>();
    List<String> entries = Disk.lines(journal);
    for (String entry : entries) {
      List<String> words =
          Stream.of(entry.split(" ")).map(text -> URLDecoder.decode(text, UTF_8)).toList();
      project.dimensions().stream()
          .filter(dimension ->
              dimension.name().equals(words.get(0)) || dimension.was().contains(words.get(0)))
          .filter(dimension -> session.warehouse().upkeep().isLoaded(dimension))
          .forEach(dimension -> remarks.addAll(erase(dimension, words.subList(1, words.size()))));
    }
    if (!entries.isEmpty()) {
      session.compact();
    }
    return remarks;
  }
}

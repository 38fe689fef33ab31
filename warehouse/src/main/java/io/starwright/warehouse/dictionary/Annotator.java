package io.starwright.warehouse.dictionary;

import static java.util.Objects.requireNonNull;

import io.starwright.config.model.Project;
import io.starwright.warehouse.change.Journal;
import io.starwright.warehouse.sql.Comments;
import io.starwright.warehouse.sql.Database;
import io.starwright.warehouse.sql.SqlColumn;
import io.starwright.warehouse.sql.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Makes the comments in the warehouse follow the {@link Dictionary}. */
public record Annotator(Database database, Project project) {

  /**
   * Writes only what differs. Where the model has no description, a comment that somebody else has
   * written stays, so {@code etl.comments} remembers which texts are Starwright's.
   */
  public void annotate() {
    String schema = project.warehouse().schema();
    Map<String, Comments> stored = database.catalog().comments(schema);
    Map<TableName, Map<String, String>> differing = new HashMap<>();
    for (StarTable table : Dictionary.of(project).tables()) {
      Map<String, String> present = stored.getOrDefault(table.name(), Comments.NONE).texts();
      Map<String, String> wanted = commentsOf(table);
      wanted.keySet().retainAll(present.keySet());
      wanted.entrySet().removeAll(present.entrySet());
      if (!wanted.isEmpty()) {
        differing.put(new TableName(schema, table.name()), wanted);
      }
    }
    if (!differing.isEmpty()) {
      database.transaction(() -> write(differing, stored));
    }
  }

  private static Map<String, String> commentsOf(StarTable table) {
    Map<String, String> comments = new HashMap<>(Map.of(Comments.TABLE, table.description()));
    table.columns().forEach(column -> comments.put(column.name(), column.description()));
    return comments;
  }

  private void write(Map<TableName, Map<String, String>> differing, Map<String, Comments> stored) {
    Set<String> known = Set.copyOf(database.texts("select comment_text from etl.comments"));
    Set<TableName> owned = Journal.ownedTables(database);
    Set<String> fresh = new TreeSet<>();
    differing.forEach((table, wanted) -> {
      Map<String, String> present = requireNonNull(stored.get(table.name())).texts();
      wanted
          .entrySet()
          .removeIf(comment ->
              comment.getValue().isEmpty() && !known.contains(present.get(comment.getKey())));
      // After a decision, the model can be ahead of the warehouse and name another's table.
      if (owned.contains(table.folded())) {
        database.catalog().comment(table, new Comments(wanted));
        fresh.addAll(wanted.values());
      }
    });
    fresh.removeIf(text -> text.isEmpty() || known.contains(text));
    if (!fresh.isEmpty()) {
      database.execute(
          "insert into etl.comments select * from "
              + database.upload(
                  "comments",
                  SqlColumn.parse("comment_text varchar"),
                  fresh.stream().map(List::of).toList()));
    }
  }
}

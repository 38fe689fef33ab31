package io.starwright.warehouse.dictionary;

import static io.starwright.warehouse.sql.Sql.concat;

import io.starwright.config.model.Audit;
import io.starwright.config.model.CalendarColumn;
import io.starwright.config.model.Column;
import io.starwright.config.model.ColumnType;
import io.starwright.config.model.Fact;
import io.starwright.config.model.Glossary;
import io.starwright.config.model.Reference;
import io.starwright.warehouse.dictionary.StarColumn.Role;
import java.util.List;

/** Describes a fact's table. */
record FactEntry(Fact fact, Glossary glossary) {

  StarTable table() {
    return new StarTable(
        fact.table(),
        fact.name(),
        StarTable.Kind.FACT,
        glossary.description("facts", fact.name()),
        fact.key().isEmpty()
            ? "One row for each row of the source."
            : "One row for each " + OriginRules.namesOf(fact.key()) + ".",
        "",
        concat(
            fact.references().stream().map(this::key).toList(),
            fact.columns().stream().map(this::declared).toList(),
            List.of(
                BuiltIns.LOAD_ID,
                BuiltIns.housekeeping(
                    Audit.KEY,
                    ColumnType.INTEGER,
                    "The screens that the row has failed, in " + Audit.TABLE + "."))),
        concat(
            fact.references().stream().map(FactEntry::join).toList(),
            List.of(new StarTable.Join("audit", Audit.KEY, Audit.TABLE, Audit.KEY))));
  }

  private OriginRules rules() {
    return new OriginRules(fact.table(), fact.input(), fact.columns(), glossary);
  }

  private static StarTable.Join join(Reference reference) {
    return new StarTable.Join(
        reference.name(),
        reference.keyColumn(),
        reference.table(),
        reference instanceof Reference.ToMember role
            ? role.dimension().keyColumn()
            : CalendarColumn.KEY);
  }

  private StarColumn key(Reference reference) {
    String own = glossary.description("facts", fact.name(), "references", reference.name());
    return new StarColumn(
        reference.keyColumn(),
        ColumnType.INTEGER,
        Role.FOREIGN_KEY,
        null,
        own.isEmpty() ? "The row of " + reference.table() + ". " + BuiltIns.SPECIAL_KEYS : own,
        List.of(
            reference instanceof Reference.ToMember role
                ? rules().over(role.by(), lookUp(role))
                : rules()
                    .over(List.of(((Reference.ToDay) reference).by()), "The key of its day.")));
  }

  private String lookUp(Reference.ToMember role) {
    if (fact.junk().contains(role)) {
      return "The key in `"
          + role.table()
          + "` with this "
          + OriginRules.namesOf(role.match())
          + ".";
    }
    Column at = fact.at();
    return "The key in `"
        + role.table()
        + "` with this "
        + OriginRules.namesOf(role.match())
        + (!role.dimension().isVersioned()
            ? ""
            : ", in the version valid at "
                + (at == null ? "the load's as-of" : "`" + at.name() + "`"))
        + ". If there is none, "
        + switch (role.missing()) {
          case INFER -> "a placeholder is made.";
          case UNKNOWN -> "-1 until it arrives.";
          case REJECT -> "the row waits in quarantine.";
        };
  }

  private StarColumn declared(Column column) {
    return new StarColumn(
        column.name(),
        column.type(),
        fact.key().contains(column)
            ? Role.NATURAL_KEY
            : column.type().isNumber() ? Role.MEASURE : Role.ATTRIBUTE,
        null,
        glossary.description("facts", fact.name(), "columns", column.name()),
        List.of(rules().of(column.origin())));
  }
}

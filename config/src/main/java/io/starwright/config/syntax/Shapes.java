package io.starwright.config.syntax;

import io.starwright.config.model.DecimalMark;
import io.starwright.config.syntax.Shape.Choice;
import io.starwright.config.syntax.Shape.ListOf;
import io.starwright.config.syntax.Shape.Section;
import io.starwright.config.syntax.Shape.Setting;
import io.starwright.config.syntax.Shape.Text;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The pieces that the grammar is written with. */
final class Shapes {

  static final Shape TEXT = new Text();

  static final Shape TEXTS = new ListOf(TEXT);

  static final Shape PERIOD =
      new Shape.Formatted("[0-9]{1,6} ?[smhd]", "a number and a unit, such as 30s, 5m, 26h or 90d");
  static final Setting DECIMAL =
      optional(
          "decimal",
          choice(DecimalMark.values()),
          "The decimal mark, where the values alone cannot settle it.");

  static final Setting DESCRIPTION =
      optional("description", TEXT, "What it means to the business, for the data dictionary.");

  private Shapes() {}

  static Setting required(String name, Shape shape, String description) {
    return new Setting(name, shape, true, null, description);
  }

  static Setting requiredUnless(String other, String name, Shape shape, String description) {
    return new Setting(name, shape, true, other, description);
  }

  static Setting optional(String name, Shape shape, String description) {
    return new Setting(name, shape, false, null, description);
  }

  static Section section(String title, Setting... settings) {
    return new Section(title, null, List.of(settings));
  }

  static Section shortFor(String setting, Section section) {
    return new Section(section.title(), setting, section.settings());
  }

  static Section extend(Section base, String title, Setting... more) {
    return new Section(
        title, base.shortFor(), Stream.concat(base.settings().stream(), Stream.of(more)).toList());
  }

  /** A section in which nothing is required, since it only changes another. */
  static Section partial(Section base) {
    return new Section(
        "partial " + base.title(),
        base.shortFor(),
        base.settings().stream()
            .map(setting -> optional(setting.name(), setting.shape(), setting.description()))
            .toList());
  }

  static Choice choice(Enum<?>[] values) {
    return new Choice(
        Stream.of(values).map(value -> value.name().toLowerCase(Locale.ROOT)).toList());
  }
}

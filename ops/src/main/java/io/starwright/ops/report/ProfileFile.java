package io.starwright.ops.report;

import static java.util.stream.Collectors.joining;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.starwright.warehouse.profile.Profile;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A profile as one HTML file that needs nothing else. It has the console's templates and styles.
 */
public final class ProfileFile {
  private ProfileFile() {}

  public static String of(Profile profile) {
    StringOutput html = new StringOutput();
    TemplateEngine.createPrecompiled(ContentType.Html)
        .render(
            "profileFile.jte",
            Map.of(
                "profile",
                profile,
                "styles",
                Stream.of("base", "parts", "profile")
                    .map(name -> Assets.text(name + ".css"))
                    .collect(joining("\n", "<style>", "</style>"))),
            html);
    return html.toString();
  }
}

package io.starwright.routes.source;

import io.starwright.config.model.FileFormat;
import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import io.starwright.routes.files.Disk;
import io.starwright.warehouse.sql.LoadFailure;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A file that one of the project's own routes gives: its bytes, its text, or rows as maps. */
record RouteAnswer(Place.Route place, Function<String, @Nullable Object> routes) {

  List<Offer> offers(SourceTable table, Path scratchFile) {
    Object body = routes.apply(place.uri());
    if (body == null) {
      return List.of();
    }
    boolean isData = body instanceof Iterable || body instanceof Map;
    if (isData && !(table.format() instanceof FileFormat.Json)) {
      throw new LoadFailure(
          "The route "
              + place.uri()
              + " gives rows, which are read as JSON. Give "
              + table.qualifiedName()
              + " format: json.");
    }
    Disk.write(
        scratchFile,
        out -> {
          if (body instanceof InputStream stream) {
            try (stream) {
              stream.transferTo(out);
            }
          } else {
            out.write(
                isData
                    ? new JsonMapper().writeValueAsBytes(body)
                    : body.toString()
                        .getBytes(
                            table.format() instanceof FileFormat.FixedWidth fixed
                                ? fixed.encoding()
                                : table.encoding()));
          }
        });
    return List.of(new Offer(table.file(), Optional.empty(), _ -> scratchFile));
  }
}

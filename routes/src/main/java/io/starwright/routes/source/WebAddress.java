package io.starwright.routes.source;

import io.starwright.config.model.Place;
import io.starwright.config.model.SourceTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import org.apache.hc.client5.http.classic.methods.HttpGet;

/** A file that a web server gives. */
record WebAddress(Place.Web place, Retries retries) {
  /** Fetches the file at once, since only the answer says whether there is one. */
  List<Offer> offers(SourceTable table, Path scratchFile) {
    if (place.address().matches(".*[{}].*")) {
      throw retries.refusal(
          "the file of " + table.name() + " has a { }, which only a lookup can fill in");
    }
    try (WebClient client = new WebClient(retries)) {
      return client
          .call(
              new HttpGet(place.address()),
              table.file(),
              content -> Files.copy(content, scratchFile, StandardCopyOption.REPLACE_EXISTING))
          .stream()
          .map(size -> new Offer(table.file(), Optional.empty(), _ -> scratchFile))
          .toList();
    }
  }
}

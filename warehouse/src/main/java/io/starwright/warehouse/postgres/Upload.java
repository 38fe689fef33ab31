package io.starwright.warehouse.postgres;

import static io.starwright.warehouse.sql.Sql.each;

import io.starwright.warehouse.sql.DuckDbDatabase;
import io.starwright.warehouse.sql.SqlColumn;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.duckdb.DuckDBDataChunkReader;

/**
 * Turns the result of a query in DuckDB into the binary format of {@code COPY}. Each chunk is
 * written a column at a time, so that every type has a small loop of its own: a first pass finds
 * where each row starts.
 */
final class Upload {

  private static final byte[] HEADER =
      "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(StandardCharsets.ISO_8859_1);
  private static final byte[] TRAILER = {-1, -1};

  private final List<Encoding> fields;
  private final Sink sink;
  private long rows;

  /** Where the bytes go. */
  interface Sink {
    /** An empty buffer with a limit, which is the caller's until it is sent. */
    ByteBuffer borrow(int length);

    void send(ByteBuffer bytes);
  }

  private Upload(List<SqlColumn> columns, Sink sink) {
    this.fields = columns.stream().map(Encoding::of).toList();
    this.sink = sink;
  }

  /**
   * Takes columns of the query, in {@linkplain SqlColumn#shared shared} types, and returns the
   * number of rows.
   */
  static long run(DuckDbDatabase workArea, String query, List<SqlColumn> columns, Sink sink) {
    Upload upload = new Upload(columns, sink);
    sink.send(sink.borrow(HEADER.length).put(HEADER));
    workArea.stream(
        "select " + each(upload.fields, Encoding::selected) + " from (" + query + "\n) sent",
        upload::write);
    sink.send(sink.borrow(TRAILER.length).put(TRAILER));
    return upload.rows;
  }

  private void write(DuckDBDataChunkReader chunk) {
    int[] places = new int[Math.toIntExact(chunk.rowCount())];
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).measure(chunk.vector(i), places);
    }
    ByteBuffer out = startRows(places);
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).write(chunk.vector(i), out, places);
    }
    rows += places.length;
    sink.send(out);
  }

  /**
   * Turns the size of each row's values into the place of its first field, in a buffer for all
   * rows.
   */
  private ByteBuffer startRows(int[] places) {
    int frame = Short.BYTES + fields.size() * Integer.BYTES;
    int length = 0;
    for (int row = 0; row < places.length; row++) {
      int size = places[row] + frame;
      places[row] = length + Short.BYTES;
      length = Math.addExact(length, size);
    }
    ByteBuffer out = sink.borrow(length);
    for (int place : places) {
      out.putShort(place - Short.BYTES, (short) fields.size());
    }
    return out;
  }
}

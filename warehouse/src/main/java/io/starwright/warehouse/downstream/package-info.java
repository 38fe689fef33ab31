/** Copies of the published star: its dimensions in marts, and its tables in Parquet files. */
package io.starwright.warehouse.downstream;

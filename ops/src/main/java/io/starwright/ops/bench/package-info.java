/** The retail benchmark: whole processes of Starwright and of plain SQL, timed side by side. */
package io.starwright.ops.bench;

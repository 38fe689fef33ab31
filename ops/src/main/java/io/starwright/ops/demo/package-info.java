/** A small generated shop that shows what Starwright does. */
package io.starwright.ops.demo;

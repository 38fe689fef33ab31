/** The commands. Results go to standard output; progress and failures go to standard error. */
package io.starwright.ops.cli;

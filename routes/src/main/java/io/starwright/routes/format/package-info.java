/** Turns files of other formats into the delimited text that a load reads. */
package io.starwright.routes.format;

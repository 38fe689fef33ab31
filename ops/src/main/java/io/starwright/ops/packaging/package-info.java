/** The steps by which the launcher turns a build into a program that starts quickly. */
package io.starwright.ops.packaging;

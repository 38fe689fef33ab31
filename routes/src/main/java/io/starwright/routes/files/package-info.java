/** Finding a source's files, keeping copies of them, and deciding which a load must read. */
package io.starwright.routes.files;

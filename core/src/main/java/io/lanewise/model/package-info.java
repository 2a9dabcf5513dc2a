/** A network together with the encoding of its inputs and outputs, and the file that holds both. */
@NullMarked
package io.lanewise.model;

import org.jspecify.annotations.NullMarked;

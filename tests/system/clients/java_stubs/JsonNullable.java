package org.openapitools.jackson.nullable;

public abstract class JsonNullable<T> {
    public abstract boolean isPresent();

    public abstract T get();
}

package io.gsonfire;

public class GsonFireBuilder {
    public com.google.gson.GsonBuilder createGsonBuilder() {
        return new com.google.gson.GsonBuilder();
    }
}

package acme;

/** Input of the sessionStart hook. */
public class SessionStartInput extends Common {}

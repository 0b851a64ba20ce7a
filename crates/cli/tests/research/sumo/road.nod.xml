<nodes><node id="w" x="11.0000" y="48.0"/><node id="e" x="11.0134" y="48.0"/></nodes>

"""The seven stages. Installed as `korpu.stages`."""

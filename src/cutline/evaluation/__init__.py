"""The public interface: a thin front over the layers below."""

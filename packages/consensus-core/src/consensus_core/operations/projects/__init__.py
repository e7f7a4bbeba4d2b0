"""Projects, their trees and their files."""

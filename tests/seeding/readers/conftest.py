import zipfile

import pytest


@pytest.fixture
def write(tmp_path):
    """Write one file, byte for byte."""

    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def folder(tmp_path, write):
    def folder(files, name="data", encoding="utf-8"):
        for file, content in files.items():
            write(f"{name}/{file}", content, encoding)
        return tmp_path / name

    return folder


@pytest.fixture
def archive(tmp_path):
    def archive(files, name="data.zip"):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as packed:
            for file, content in files.items():
                packed.writestr(file, content)
        return tmp_path / name

    return archive


@pytest.fixture
def release():
    """An invented release in the layout of ml-25m."""
    return {
        "tags.csv": "userId,movieId,tag,timestamp\n7,1,noir,1500000000\n8,1,Noir,1500000100\n"
        '8,2,"wet, cold",1500000200\n9,2,noir,1500000300\n',
        "movies.csv": 'movieId,title,genres\n1,"Long Pier, The (1951)",Crime|Drama\n'
        "2,Fog (1988),(no genres listed)\n3,Untagged (2001),Comedy\n",
        "links.csv": "movieId,imdbId,tmdbId\n1,0000011,21\n2,12,\n",
        "ratings.csv": "userId,movieId,rating,timestamp\n7,2,4.0,1\n8,2,3.5,1\n8,3,1.0,1\n",
        "genome-tags.csv": "tagId,tag\n1,007\n2,noir\n",
        "genome-scores.csv": "movieId,tagId,relevance\n1,1,0.25\n1,2,0.75\n2,1,0\n2,2,0.5\n",
    }


@pytest.fixture
def log(write):
    return write("log.csv", "item,tag\n1,noir\n2,Noir\n2,NA\n")

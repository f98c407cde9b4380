"""Refusals of files that cannot be read or written."""

# fmt: off
KOREAN = {
    "on= (--on) joins in memory, and these files are too large for that. Join the files first, or raise memory= (--memory).":
        "on=(--on)은 메모리에서 결합하는데, 파일이 너무 큽니다. 파일을 미리 결합하거나 memory=(--memory)를 늘리세요.",
    "{file} is a workbook, whose formulas and formats a copy would lose. Save the sheet as CSV.":
        "{file}은 엑셀 통합 문서여서 복사하면 수식과 서식이 사라집니다. 시트를 CSV로 저장하세요.",
    "The rows of {name} cannot be told apart. Save it again.":
        "{name}의 행을 구분할 수 없습니다. 다시 저장하세요.",
    "The output keeps the format of {name}, uncompressed, so it cannot be {target}. End its name with {suffix}.":
        "출력은 {name}과 같은 형식으로 압축 없이 저장되므로 이름을 {target}으로 할 수 없습니다. 확장자는 {suffix}여야 합니다.",
    "{source} has {parts:,} parts. Name one file at a time.":
        "{source}은 파일 {parts:,}개로 나뉘어 있습니다. 한 번에 하나씩 지정하세요.",
    "{file} has changed since Cutline began to read it, or the working folder has. Evaluate it again once nothing is writing to it.":
        "읽기 시작한 뒤에 {file} 파일이나 작업 폴더가 바뀌었습니다. 파일 쓰기가 끝난 뒤 다시 평가하세요.",
    "row {row} of {file}": "{file}의 {row}행",
    "{name} is a zip archive of {n_members:,} files ({members}). Unpack it, and name the table or a glob of its parts.":
        "{name}은 파일 {n_members:,}개({members})가 든 zip 파일입니다. 압축을 풀고 표 파일이나 파일 패턴을 지정하세요.",
    "{name} has a password, or a compression that Python lacks. Unpack it first.":
        "{name}에 암호가 걸려 있거나 Python이 지원하지 않는 방식으로 압축되어 있습니다. 먼저 압축을 푸세요.",
    "Pass its encoding as encoding= (--encoding), such as cp1252 (Western), cp949 (Korean), cp932 (Japanese) or cp1251 (Russian), or save it as CSV UTF-8.":
        "encoding=(--encoding)에 cp949(한국어), cp1252(서유럽어), cp932(일본어), cp1251(러시아어) 같은 인코딩을 지정하거나 CSV UTF-8로 저장하세요.",
    "Line {line} of {file} is not {encoding} text. {fix}":
        "{file}의 {line}번째 줄은 {encoding} 텍스트가 아닙니다. {fix}",
    "{file} has NUL bytes, and is not Parquet, Arrow or a workbook. If it is text, pass its encoding as encoding= (--encoding), such as utf-16-le.":
        "{file}에 NUL 바이트가 있는데 Parquet, Arrow, 엑셀 파일은 아닙니다. 텍스트라면 encoding=(--encoding)에 utf-16-le 같은 인코딩을 지정하세요.",
    "Line {number} of {file} reaches the limit of {longest_line:,} characters. Save one row a line, without the longest columns.":
        "{file}의 {number}번째 줄이 한도인 {longest_line:,}자에 이릅니다. 긴 열을 빼고 한 줄에 한 행씩 저장하세요.",
    "line {line} of {file}": "{file}의 {line}번째 줄",
    "The row at line {line} of {file} has {fields} fields, not {width}: {row}. {fix}":
        "{file}의 {line}번째 줄에는 필드가 {width}개여야 하는데 {fields}개입니다: {row}. {fix}",
    "{file} is empty. Save the table again, with its header row.":
        "{file}이 비어 있습니다. 머리글 행과 함께 표를 다시 저장하세요.",
    "It ends before column {lacking}: complete the row or delete it.":
        "{lacking} 열 앞에서 끝납니다. 행을 마저 채우거나 지우세요.",
    "It goes on after column {name}: put quotes around any value that holds {separator}, or complete the header. (R leaves its row names out of the header: write with row.names = FALSE.)":
        "{name} 열 뒤에도 값이 있습니다. {separator} 문자가 든 값은 따옴표로 묶거나 머리글을 마저 채우세요. (R은 행 이름을 머리글에서 빼므로 row.names = FALSE로 저장하세요.)",
    'The row at line {line} of {file} has a badly quoted value ({error}). Put quotes around the whole value, and write a quote inside it as "".':
        '{file}의 {line}번째 줄에 따옴표가 잘못된 값이 있습니다({error}). 값 전체를 따옴표로 묶고, 값 안의 따옴표는 ""로 적으세요.',
    "{file} is {kind}, which Cutline does not read. Save its table as Parquet or CSV, or load it in Python and pass the columns to cutline.evaluate.":
        "{file}은 Cutline이 읽지 못하는 형식({kind})입니다. 표를 Parquet이나 CSV로 저장하거나, Python에서 읽어 열을 cutline.evaluate에 넘기세요.",
    " If these are several, pass separator= (--separator).":
        " 여러 열이 하나로 읽혔다면 separator=(--separator)를 지정하세요.",
    "{where} has no column {name}.{nearest} Its columns are {known}.{hint}":
        "{where}에 {name} 열이 없습니다.{nearest} 있는 열: {known}.{hint}",
    "{where} seems to have no header row: it starts with {known}, and has no column {name}. Put the columns' names on the first line, or save it again with its header.":
        "{where}에 머리글 행이 없는 것 같습니다. 첫 줄이 {known}이고 {name} 열은 없습니다. 첫 줄에 열 이름을 적거나 머리글과 함께 다시 저장하세요.",
    "{where} has several columns named {name} (columns {found}). Rename all but one.":
        "{where}에 이름이 {name}인 열이 여럿입니다({found}번째 열). 하나만 남기고 이름을 바꾸세요.",
    "Give the files the same ids, or pass drop_missing=True (--drop-missing).":
        "파일들의 ID를 맞추거나 drop_missing=True(--drop-missing)를 지정하세요.",
    "Keep one row for each id, or pass columns that are unique together as on= (--on).":
        "ID마다 한 행만 남기거나, 합치면 행이 구별되는 열들을 on=(--on)으로 지정하세요.",
    "Save ids as integers or text.": "ID는 정수나 문자열로 저장하세요.",
    "Column {name} of {table} holds no ids. Change on= (--on).":
        "{table}의 {name} 열에 ID가 없습니다. on=(--on)을 바꾸세요.",
    "Column {ids} of {table} has {count:,} ids that are {problem}, such as {parts} at {place}. {fix}":
        "{table}의 {ids} 열에 {problem} ID가 {count:,}개 있습니다. 예: {place}의 {parts}. {fix}",
    "Column {name} differs between the files for {n_differing:,} of their ids: {place} has {value}, but {their_place} has {theirs}. Check that the ids mean the same rows, or keep the column in one file.":
        "ID {n_differing:,}개에서 {name} 열의 값이 파일마다 다릅니다. {place}은 {value}, {their_place}은 {theirs}입니다. ID가 같은 행을 가리키는지 확인하거나 이 열을 한 파일에만 두세요.",
    "The JSON array in {name} is broken or cut short after {items:,} whole items, or the next is over {longest_line:,} characters long. Save it again.":
        "{name}의 JSON 배열이 항목 {items:,}개 뒤에서 깨졌거나 잘렸습니다. 또는 다음 항목이 {longest_line:,}자를 넘습니다. 다시 저장하세요.",
    "Column {keys} has {value} at {unit} {line} of {file}. Give every row one value, or every row a list of numbers or of labels.":
        "{file}의 {line}번째 {unit}에서 {keys} 열의 값이 {value}입니다. 모든 행에 값을 하나씩, 또는 모든 행에 숫자나 레이블의 리스트를 적으세요.",
    '{file} is one JSON object, which holds lists or further objects. Save an object for each row, as pandas does with orient="records".':
        '{file}은 리스트나 객체를 담은 JSON 객체 하나입니다. pandas의 orient="records"처럼 행마다 객체 하나로 저장하세요.',
    "The row at {unit} {line} of {file} is not a JSON object: {text}. Write an object for each row, either one on each line or all in one array.":
        "{file}의 {line}번째 {unit}은 JSON 객체가 아닙니다: {text}. 행마다 객체 하나를 한 줄씩, 또는 배열 하나에 모아 적으세요.",
    "Pass its decimal mark as decimal= (--decimal), either '.' or ','.":
        "decimal=(--decimal)에 소수점 기호('.' 또는 ',')를 지정하세요.",
    "can be read in two ways": "두 가지로 읽힐 수 있습니다",
    "or raise memory= (--memory) so that the file is read at once.":
        "또는 파일을 한 번에 읽도록 memory=(--memory)를 늘리세요.",
    "Correct it, or empty the cell and pass drop_missing=True (--drop-missing).":
        "값을 고치거나, 셀을 비우고 drop_missing=True(--drop-missing)를 지정하세요.",
    "was read as a label, though later rows make this a column of numbers":
        "레이블로 읽혔지만, 뒤의 행을 보면 이 열은 숫자 열입니다",
    "Rescale the column, or write it with an exponent to accept the rounding.":
        "열의 단위를 바꾸거나, 반올림해도 된다면 지수 표기로 적으세요.",
    "is not a number": "숫자가 아닙니다",
    "Column {name} has {value} at {place}, which {problem}{others}. {fix}":
        "{place}에서 {name} 열의 값 {value}은 {problem}{others}. {fix}",
    "Name another column.": "다른 열을 지정하세요.",
    "was read as a number, though later rows make this a column of labels":
        "숫자로 읽혔지만, 뒤의 행을 보면 이 열은 레이블 열입니다",
    "Leave missing cells empty and write no leading zeros, {at_once}":
        "결측 셀은 비워 두고 숫자 앞에 0을 붙이지 마세요. {at_once}",
    "has too many digits to be held exactly": "자릿수가 너무 많아 정확히 담을 수 없습니다",
    "Write every number with {decimal} as its decimal mark.":
        "모든 숫자의 소수점을 {decimal} 기호로 적으세요.",
    " ({alike:,} such values in all)": "(이런 값이 모두 {alike:,}개)",
    'If it is a class, pass task="multiclass" (--task multiclass).':
        '이것도 클래스라면 task="multiclass"(--task multiclass)를 지정하세요.',
    "To join files, pass both truth_file= (--truth-file) or a file for each model, and on= (--on), the id column that they share.":
        "파일을 결합하려면 truth_file=(--truth-file)이나 모델별 파일과 함께, 공통 ID 열을 on=(--on)으로 지정하세요.",
    "Pass '.' or ',' as decimal= (--decimal), not {decimal}.":
        "decimal=(--decimal)은 '.' 또는 ','여야 합니다. 받은 값: {decimal}.",
    "{mark} cannot separate fields. Pass one ASCII character, or the word tab, as separator= (--separator).":
        "{mark} 문자는 구분자로 쓸 수 없습니다. separator=(--separator)에 ASCII 문자 하나나 tab을 지정하세요.",
    "{encoding} is not a text encoding. Pass one such as utf-8, cp949 or cp1252 as encoding= (--encoding).":
        "{encoding}은 텍스트 인코딩이 아닙니다. encoding=(--encoding)에 utf-8, cp949, cp1252 같은 이름을 지정하세요.",
    "Column {ordinals} holds pandas periods of frequency {frequency}, which Cutline cannot read. Save it as text, with astype(str).":
        "{ordinals} 열에 Cutline이 읽지 못하는 pandas 기간(주기 {frequency})이 들어 있습니다. astype(str)로 바꿔 저장하세요.",
    "{name} has a header but no rows. Save it again with its data.":
        "{name}에 머리글만 있고 행이 없습니다. 데이터와 함께 다시 저장하세요.",
    " Check the path.": " 경로를 확인하세요.",
    "{text} is a URL. Cutline reads local files: download it first.":
        "{text}은 URL입니다. Cutline은 로컬 파일만 읽으니 먼저 내려받으세요.",
    "The folder {text} holds no CSV, Parquet, Arrow, JSON or xlsx file. Name a file.":
        "{text} 폴더에 CSV, Parquet, Arrow, JSON, xlsx 파일이 없습니다. 파일을 지정하세요.",
    "No file matches {text!r}.{hint}": "{text!r} 파일을 찾을 수 없습니다.{hint}",
    'The folder {folder} mixes files such as {files}, which may not all be parts of one table. Choose the parts with a glob, such as "{glob}".':
        '{folder} 폴더에 {files} 같은 파일이 섞여 있어 모두 한 표의 일부인지 알 수 없습니다. "{glob}" 같은 패턴으로 고르세요.',
    "{folder} is a table in the {kind} format, whose files may hold deleted or replaced rows. Load it with a {kind} reader, and pass the frame as data= or save it as Parquet.":
        "{folder}은 {kind} 형식의 표여서 파일에 지워지거나 바뀐 행이 남아 있을 수 있습니다. {kind} 전용 도구로 읽어 data=로 넘기거나 Parquet으로 저장하세요.",
    "The rows of {name} have one field more than its header. Either they start with R's row names or they end with a separator, which changes what every column holds. Add a name for that field to the header, or write with row.names = FALSE.":
        "{name}의 행에는 머리글보다 필드가 하나 더 많습니다. R의 행 이름으로 시작하는지 구분자로 끝나는지에 따라 모든 열의 내용이 달라집니다. 머리글에 그 필드의 이름을 넣거나 row.names = FALSE로 저장하세요.",
    "{name} is damaged or cut short ({reason}). Save or copy it again.":
        "{name}이 손상되었거나 잘렸습니다({reason}). 다시 저장하거나 복사하세요.",
    "{name} cannot be copied to the temporary folder {tempdir} ({strerror}). Make room there, or set TMPDIR to a folder that has room.":
        "{name}을 임시 폴더 {tempdir}에 복사할 수 없습니다({strerror}). 공간을 비우거나 TMPDIR을 여유 있는 폴더로 바꾸세요.",
    "{name} cannot be read: {strerror}.": "{name}을 읽을 수 없습니다: {strerror}.",
    "Nothing is piped to standard input. Pipe a table in, or name a file.":
        "표준 입력으로 들어온 것이 없습니다. 표를 파이프로 넘기거나 파일을 지정하세요.",
    "{packed} unpacks to over {most_growth} times its size. If it is a table, unpack it first.":
        "{packed}은 압축을 풀면 {most_growth}배 넘게 커집니다. 표가 맞다면 먼저 압축을 푸세요.",
    "The last row, at {place}, holds the totals of {sums}: {totals}. Delete that row.":
        "마지막 행({place})은 {sums}의 합계입니다: {totals}. 그 행을 지우세요.",
    "The header ({columns}) comes again at {place}. Delete that row, or pass the parts as a glob.":
        "머리글({columns})이 {place}에 또 나옵니다. 그 행을 지우거나, 나뉜 파일들을 패턴으로 지정하세요.",
    "The last row": "마지막 행",
    "The row": "한 행",
    "The row under the header, at {place}, holds units or more names: {row}. Delete that row. If it is data, move it further down.":
        "머리글 바로 아래 행({place})에 단위나 이름이 들어 있습니다: {row}. 그 행을 지우세요. 데이터가 맞다면 더 아래로 옮기세요.",
    "{which}{where} holds the totals: {row}. Delete that row, and any other totals or subtotals. If it is data, move it among the other rows.":
        "{which}{where}에 합계가 들어 있습니다: {row}. 그 행과 다른 합계, 소계 행을 지우세요. 데이터가 맞다면 다른 행들 사이로 옮기세요.",
    ", at {place},": "({place})",
    " at {place}": "({place})",
    "sheet {sheet} of {file}": "{file}의 {sheet} 시트",
    "{file} has no sheet {sheet}.{nearest} Pass one of {names}, or its position from 1, as sheet= (--sheet).":
        "{file}에 {sheet} 시트가 없습니다.{nearest} sheet=(--sheet)에 {names} 중 하나나 1부터 센 순번을 지정하세요.",
    "{file} is empty. Check the file, and sheet= (--sheet).":
        "{file}이 비어 있습니다. 파일과 sheet=(--sheet)를 확인하세요.",
    "Several sheets of {file} have these columns: {rivals}. Choose one with sheet= (--sheet).":
        "{file}의 여러 시트에 이 열들이 있습니다: {rivals}. sheet=(--sheet)로 하나를 고르세요.",
    "{file} unpacks to over {most_unpacked:,} MiB, the limit for a workbook. Save the sheet as CSV.":
        "{file}은 압축을 풀면 엑셀 파일의 한도인 {most_unpacked:,}MiB를 넘습니다. 시트를 CSV로 저장하세요.",
    "{file} is not a workbook that can be opened ({error}). Save it again as xlsx, with no password.":
        "{file}을 엑셀 파일로 열 수 없습니다({error}). 암호 없이 xlsx로 다시 저장하세요.",
    "A sheet of {file} reaches cell {last}, past the limit of {most_cells:,} cells. Delete the unused rows and columns.":
        "{file}의 시트가 {last} 셀까지 이어져 한도인 셀 {most_cells:,}개를 넘습니다. 쓰지 않는 행과 열을 지우세요.",
    "is a folder": "폴더입니다",
    "is in a folder that does not exist": "없는 폴더 안에 있습니다",
    "{target} is a file of another kind, which Cutline never writes over. Name another file.":
        "{target}은 다른 종류의 파일이어서 덮어쓰지 않습니다. 다른 파일을 지정하세요.",
    "{path} {problem}. Name a file to write.":
        "{path} 경로는 {problem}. 저장할 파일을 지정하세요.",
    "{path} is an input, which Cutline never writes over. Name another file.":
        "{path}은 입력 파일이어서 덮어쓰지 않습니다. 다른 파일을 지정하세요.",
    "a NumPy array (.npy or .npz)": "NumPy 배열, .npy 또는 .npz",
    "an ORC file": "ORC 파일",
    "an Avro file": "Avro 파일",
    "a Python pickle": "Python 피클",
    "an SQLite database": "SQLite 데이터베이스",
    "a file of R's (.rds or .RData)": "R 파일, .rds 또는 .RData",
    "a tar archive": "tar 묶음",
    "Give every row an id.": "모든 행에 ID를 적으세요.",
    "too large for a float to hold": "실수로 담기에는 너무 큰",
    "standard input": "표준 입력",
    "not in {file}": "{file}에 없는",
    "no list of metrics": "없음",
    "{log} has {held}. Name the one that is the score, as the first argument (--pred).":
        "{log}의 지표: {held}. 점수로 쓸 것을 첫 번째 인수(--pred)로 지정하세요.",
    '{first} is a log of {tasks}, and {log} of {others}, so they share no document. For several tasks, give each model one glob, in quotes: "base/samples_*.jsonl".':
        '{first} 파일은 {tasks} 과제의 로그이고 {log} 파일은 {others} 과제의 로그여서 공통 문서가 없습니다. 과제가 여럿이면 모델마다 glob 하나를 따옴표로 묶어 지정하세요: "base/samples_*.jsonl".',
    "{log} holds no score of each document for {metric}, but a list of what the harness computes it from. Name a metric that it averages, such as acc.":
        "{log}의 {metric} 항목은 문서별 점수가 아니라 하네스가 그 지표를 계산하는 데 쓰는 값의 목록입니다. acc처럼 평균으로 집계하는 지표를 지정하세요.",
    "Under 'perplexity', {log} holds each document's log-likelihood, so higher is better. Leave direction out. The perplexity is exp(-mean).":
        "{log}의 'perplexity' 항목은 문서별 로그 가능도이므로 높을수록 좋습니다. direction을 빼세요. 퍼플렉서티는 exp(-평균)입니다.",
    "The scores {names} differ in their filter. Name the same one.":
        "점수 {names}의 필터가 서로 다릅니다. 같은 필터를 지정하세요.",
    "It names none.": "이 파일에는 필터가 없습니다.",
    '{log} scores {n_repeats:,} documents again, the first at {place}. Keep one run of one task; or, if they are samples of one model, pass cluster="doc_hash" (--cluster doc_hash).':
        '{log}에서 문서 {n_repeats:,}개가 다시 채점됩니다. 첫 위치는 {place}입니다. 과제 하나, 실행 하나만 남기세요. 한 모델의 여러 샘플이라면 cluster="doc_hash"(--cluster doc_hash)를 지정하세요.',
    "{log} holds its own scores. Pass the name of a metric.":
        "{log}에는 점수가 이미 들어 있습니다. 지표 이름을 넘기세요.",
    "the metrics {metrics}": "{metrics}",
    "{log} scores each document under the filters {filters}. Name one after the metric, as in {value} (--pred).":
        "{log}은 문서마다 여러 필터({filters})로 채점되어 있습니다. {value}처럼 지표 뒤에 하나를 적으세요(--pred).",
    "{log} has no filter {chosen}. {held}":
        "{log}에 {chosen} 필터가 없습니다. {held}",
    "Its filters are {filters}.": "있는 필터: {filters}.",
    "Line {line} of {name} is {fields}, but a {kind} file has lines such as {example!r} ({layout}), with spaces or tabs between.{hint}":
        "{name}의 {line}번째 줄은 {fields}인데, {kind} 파일의 줄은 {example!r}({layout})처럼 공백이나 탭으로 구분되어야 합니다.{hint}",
    "Line {line} of {name} is {fields}, which is not the {n_layout} fields of the lines above ({layout}). An id cannot hold a space.":
        "{name}의 {line}번째 줄({fields})은 앞의 줄들과 달리 필드가 {n_layout}개({layout})가 아닙니다. ID에는 공백을 넣을 수 없습니다.",
    "Line {line} of {name} has the {value} {field}, which is not a finite number. Correct or remove the line.":
        "{name}의 {line}번째 줄에서 {value} 값 {field}은 유한한 숫자가 아닙니다. 그 줄을 고치거나 지우세요.",
    "{file} is empty. It needs lines such as {example!r}.":
        "{file}이 비어 있습니다. {example!r} 같은 줄이 필요합니다.",
    "Lines {first} and {line} of {file} both list document {document} for query {query}. Keep one line for each. Repeats in all: {n_repeats:,}.":
        "{file}의 {first}번째 줄과 {line}번째 줄에 쿼리 {query}의 문서 {document}이 중복됩니다. 한 줄씩만 남기세요. 중복은 모두 {n_repeats:,}개입니다.",
    "{source} is several files. Name one {kind} file.":
        "{source}은 파일 여러 개입니다. {kind} 파일을 하나만 지정하세요.",
    "Correct the column, {at_once}": "열의 값을 고치세요. {at_once}",
    " It looks like a {kind} file: pass the qrels first, and then the runs.":
        " {kind} 파일로 보입니다. qrels를 먼저, run을 그다음에 넘기세요.",
    "repeated": "중복된", "empty": "비어 있는", "line": "줄", "item": "항목",
}
# fmt: on
